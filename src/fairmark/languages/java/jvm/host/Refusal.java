package fairmark.host;

import fairmark.wire.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Map;

/** A request cannot be carried out. {@code fault} is the message that says why. */
final class Refusal extends Error {
    private static final long serialVersionUID = 1L;

    final transient Map<String, Object> fault;

    Refusal(Map<String, Object> fault) {
        super(null, null, false, false);
        this.fault = fault;
    }

    static Refusal missing(String owner, String name, Collection<String> candidates) {
        return new Refusal(Json.object(
                "fault", "missing", "owner", owner, "name", name, "candidates", new ArrayList<>(candidates)));
    }

    static Refusal signature(String name, String detail) {
        return new Refusal(Json.object("fault", "signature", "name", name, "detail", detail));
    }

    /** The member is there, but it is "private", or an "instance" member where a static one is needed. */
    static Refusal misdeclared(String how, String name) {
        return new Refusal(Json.object("fault", how, "name", name));
    }

    static Refusal unsupported(String what) {
        return new Refusal(Json.object("fault", "unsupported", "detail", what));
    }
}
