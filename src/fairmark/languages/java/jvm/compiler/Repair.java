package fairmark.compiler;

import java.util.List;

/**
 * An edit that gets rid of an error. {@code lost} names what it removes, as {@code pkg.Type} or
 * {@code pkg.Type#member}.
 */
record Repair(Kind kind, Complaint complaint, int start, int end, String replacement, List<String> lost) {
    /** Gravest first. A SPARE_COPY is no fault of the student's, and a SECOND_TRY amends an earlier repair. */
    enum Kind { SPARE_COPY, DUPLICATE, FILE_NAME, IMPORT, FILE, MEMBER, MISSING_METHODS, SECOND_TRY, BODY }
}
