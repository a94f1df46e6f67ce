package fairmark.compiler;

import fairmark.wire.Json;
import java.util.List;
import java.util.Map;

/** Numbers the errors that are worth telling, and remembers what each one cost. */
final class Problems {
    final List<Object> all = Json.array();
    /** The number of the problem that removed each class or member. */
    final Map<String, Object> lost;
    private final int first;

    Problems(int first, Map<String, Object> lostEarlier) {
        this.first = first;
        this.lost = lostEarlier;
    }

    /** The number of the problem behind a repair. Using something that we removed is not a new problem. */
    int record(Repair repair) {
        Complaint complaint = repair.complaint();
        int number = repair.kind() == Repair.Kind.SECOND_TRY ? first : causeOf(complaint.symbol());
        if (number < 0) {
            number = first + all.size();
            all.add(Json.object(
                    "path", complaint.unit().path, "line", complaint.line(), "column", complaint.column(),
                    "message", complaint.message(), "spare", repair.kind() == Repair.Kind.SPARE_COPY));
        }
        for (String name : repair.lost()) {
            lost.putIfAbsent(name, number);
        }
        return number;
    }

    private int causeOf(String symbol) {
        for (Map.Entry<String, Object> entry : lost.entrySet()) {
            String name = entry.getKey();
            if (name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf('#')) + 1).equals(symbol)) {
                return Json.asInt(entry.getValue());
            }
        }
        return -1;
    }
}
