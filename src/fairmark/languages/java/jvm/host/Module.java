package fairmark.host;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What a test imports: a package, a class whose static members are its functions, or both. It may also be
 * neither, since one Python module can hold classes that Java keeps in files of their own.
 */
record Module(String name, String pkg, String type) {
    static Module named(Check check, String name) {
        String pkg = null;
        String type = null;
        String wanted = "." + Names.folded(name);
        for (String known : check.submission.names) {
            type = better(type, known, wanted);
            for (String parent = Names.parent(known); !parent.isEmpty(); parent = Names.parent(parent)) {
                pkg = better(pkg, parent, wanted);
            }
        }
        return new Module(name, pkg, type);
    }

    /** A name is matched by its tail, since a package often starts with the student's own user name. */
    private static String better(String best, String candidate, String wanted) {
        boolean shorter = best == null || candidate.length() < best.length();
        return shorter && ("." + Names.folded(candidate)).endsWith(wanted) ? candidate : best;
    }

    Object member(Check check, String member) throws Throwable {
        for (String home : new String[] {pkg, type == null ? null : Names.parent(type)}) {
            String qualified = home == null || home.isEmpty() ? member : home + "." + member;
            if (home != null && check.submission.names.contains(qualified)) {
                return check.load(qualified);
            }
        }
        Module inner = named(check, name + "." + member);
        if (Character.isLowerCase(member.charAt(0)) && inner.exists()) {
            return inner;
        }
        // A class that is not where it belongs costs the check of its place, and no other.
        String elsewhere = Character.isUpperCase(member.charAt(0)) ? onlyClassNamed(check, member) : null;
        if (elsewhere != null) {
            return check.load(elsewhere);
        }
        List<String> candidates = new ArrayList<>();
        for (String known : check.submission.names) {
            candidates.add(Names.simple(known));
        }
        if (type != null && !isAbsentClass(check, member)) {
            return Members.ofClass(check, check.load(type), member, candidates);
        }
        if (pkg == null && Character.isLowerCase(member.charAt(0))) {
            throw Refusal.missing("", Names.capitalised(Names.camel(Names.simple(name))), candidates);
        }
        throw Refusal.missing(pkg == null ? "" : pkg, Names.capitalised(Names.camel(member)), candidates);
    }

    /** A class Ship may stand where a package {@code ship} should. It is not what lacks the class Board2D. */
    private boolean isAbsentClass(Check check, String member) throws ClassNotFoundException {
        boolean likeAClass = Character.isUpperCase(member.charAt(0)) && !member.equals(member.toUpperCase(Locale.ROOT));
        for (String known : check.submission.names) {
            likeAClass &= !Names.simple(known).equals(member);
        }
        return likeAClass && Reflection.of(check, check.load(type)).field(member) == null
                && Reflection.of(check, check.load(type)).methods(member).isEmpty();
    }

    private boolean exists() {
        return pkg != null || type != null;
    }

    private static String onlyClassNamed(Check check, String simpleName) {
        List<String> found = new ArrayList<>();
        for (String known : check.submission.names) {
            if (Names.simple(known).equals(simpleName)) {
                found.add(known);
            }
        }
        return found.size() == 1 ? found.get(0) : null;
    }
}
