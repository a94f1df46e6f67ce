package fairmark.host;

import java.util.concurrent.TimeUnit;

/**
 * Stands in for the system's clock. A whole program reads a made-up one, which starts at a fixed time and moves on
 * with each reading and each sleep. A test may compare with its own clock, and a program that handles dates with the
 * calendar, so there the time is true, and only a seed that came from it is replaced.
 */
public final class Clock {
    private static final long START_MILLISECONDS = 1_693_555_217_431L;
    private static final long MILLISECOND = 1_000_000;
    /** A little over a millisecond, and odd, so that remainders of the time vary. */
    private static final long TICK = 1_000_003;
    /** Once true time is this far ahead, the clock catches up, or a search with a deadline would overrun it. */
    private static final long MOST_LAG = 250 * MILLISECOND;
    private static final long NEAR = 60_000;

    private boolean madeUp;
    private long elapsed;
    /** The true time from which {@code elapsed} counts. */
    private long origin;
    private long readings;
    private Long lastMilliseconds;
    private Long lastNanoseconds;

    private static Clock ofThisCheck() {
        return Host.instance().check().clock;
    }

    public static long currentTimeMillis() {
        Clock clock = ofThisCheck();
        synchronized (clock) {
            long elapsed = clock.read();
            return clock.lastMilliseconds = clock.madeUp ? START_MILLISECONDS + elapsed / MILLISECOND : System.currentTimeMillis();
        }
    }

    public static long nanoTime() {
        Clock clock = ofThisCheck();
        synchronized (clock) {
            long elapsed = clock.read();
            return clock.lastNanoseconds = clock.madeUp ? START_MILLISECONDS * 100 + elapsed : System.nanoTime();
        }
    }

    public static void sleep(long milliseconds) throws InterruptedException {
        long before = ofThisCheck().reach(0);
        Thread.sleep(milliseconds);
        ofThisCheck().reach(before + milliseconds * MILLISECOND);
    }

    public static void sleep(TimeUnit unit, long amount) throws InterruptedException {
        long before = ofThisCheck().reach(0);
        unit.sleep(amount);
        ofThisCheck().reach(before + unit.toNanos(amount));
    }

    synchronized void makeUp() {
        madeUp = true;
    }

    /** Waiting for a dialogue's next line takes no time. */
    synchronized void leaveOut(long nanoseconds) {
        origin += nanoseconds;
    }

    synchronized long readings() {
        return readings;
    }

    /** Whether a seed is the time, give or take a little, or cast to an int. */
    synchronized boolean gave(long seed) {
        return isNear(seed, System.currentTimeMillis())
                || lastMilliseconds != null && (isNear(seed, lastMilliseconds) || seed == lastMilliseconds.intValue() || seed == lastMilliseconds / 1000)
                || lastNanoseconds != null && (isNear(seed, lastNanoseconds) || seed == lastNanoseconds.intValue());
    }

    private static boolean isNear(long seed, long time) {
        return seed > time - NEAR && seed < time + NEAR;
    }

    private long read() {
        if (readings++ == 0) {
            origin = System.nanoTime() - elapsed;
        }
        long truly = System.nanoTime() - origin;
        return elapsed = truly - elapsed > MOST_LAG ? truly : elapsed + TICK;
    }

    private synchronized long reach(long time) {
        return elapsed = Math.max(elapsed, time);
    }
}
