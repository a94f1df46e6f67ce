package fairmark.host;

import fairmark.wire.Json;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Compiled classes and what did not compile, as the judge sends them. */
final class Submission {
    final Map<String, byte[]> code = new HashMap<>();
    /** Each class's source file. The instructor's classes have none. */
    final Map<String, Object> paths;
    /** The problem that removed each {@code pkg.Type} or {@code pkg.Type#member}. */
    final Map<String, Object> lost;
    final List<Object> resourceFolders;
    final List<Object> frameworks;
    /** Classes that can change the JVM in ways that cannot be undone. */
    final List<Object> farReaching;
    final boolean opensFiles;
    /** Every class that the student wrote, whether or not it compiled. */
    final TreeSet<String> names = new TreeSet<>();
    /** The classes as the loader last defined them, by all that decides how they are rewritten. */
    final Map<List<Object>, byte[]> rewritten = new ConcurrentHashMap<>();
    private Boolean handlesDates;

    Submission(Map<String, Object> message) {
        for (Map.Entry<String, Object> entry : Json.asObject(message.get("code")).entrySet()) {
            code.put(entry.getKey(), Base64.getDecoder().decode((String) entry.getValue()));
        }
        paths = Json.asObject(message.get("paths"));
        lost = Json.asObject(message.get("lost"));
        resourceFolders = Json.asArray(message.get("resources"));
        frameworks = Json.asArray(message.get("frameworks"));
        farReaching = Json.asArray(message.get("far_reaching"));
        opensFiles = message.get("opens_files") == Boolean.TRUE;
        names.addAll(code.keySet());
        for (String name : lost.keySet()) {
            if (name.indexOf('#') < 0) {
                names.add(name);
            }
        }
    }

    /** Whether some class declares or uses a member of this name. */
    boolean mentions(String member) {
        return holds("\0" + (char) member.length() + member);
    }

    boolean handlesDates() {
        if (handlesDates == null) {
            handlesDates = holds("java/time/") || holds("java/util/Date") || holds("Calendar") || holds("DateFormat") || holds("java/sql/");
        }
        return handlesDates;
    }

    private boolean holds(String text) {
        for (byte[] bytes : code.values()) {
            if (new String(bytes, StandardCharsets.ISO_8859_1).contains(text)) {
                return true;
            }
        }
        return false;
    }
}
