/** Added to each traced file, under a name of its own and with the first four numbers filled in. */
final class StepCounter {
    private static final int FILE = 0, STEPS = 0, LINES = 0, REPORTS = 0;
    private static final boolean[] SEEN = new boolean[LINES];
    private static final int[] LATE = new int[LINES];
    private static int count = 0;
    private static int due = 16;

    static void at(int line) {
        if (count > STEPS) {
            throw new java.lang.Error("Too many steps");
        }
        count++;
        if (REPORTS == 1) {
            record(line);
        }
        if (count > STEPS) {
            report("stopped");
            for (int late = 0; late < LINES; late++) {
                if (LATE[late] > 0) {
                    report("late", FILE, late, LATE[late]);
                }
            }
        }
    }

    private static void record(int line) {
        if (!SEEN[line]) {
            SEEN[line] = true;
            report("line", FILE, line);
        }
        if (count == due) {
            report("steps", count);
            due *= 2;
        }
        if (count > STEPS / 2) {
            LATE[line]++;
        }
    }

    private static void report(java.lang.String word, int... fields) {
        java.lang.StringBuilder text = new java.lang.StringBuilder("\036fairmark ").append(word);
        for (int field : fields) {
            text.append(' ').append(field);
        }
        java.lang.System.err.println(text);
    }
}
