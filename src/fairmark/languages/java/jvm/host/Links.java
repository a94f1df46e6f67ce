package fairmark.host;

import java.lang.reflect.Type;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** The linked containers of one check. */
final class Links {
    final Map<Long, Link> byId = new LinkedHashMap<>();
    final Map<Object, Link> byContainer = new IdentityHashMap<>();

    void attach(Link link, Object container, Type type) {
        byContainer.remove(link.container);
        link.container = container;
        link.type = type;
        link.seen = Link.contents(container);
        if (link.id != Link.NO_ID) {
            byId.put(link.id, link);
            byContainer.put(container, link);
        }
    }

    /** From now on the judge's container is a copy, and ours would be sent as a new one. */
    void detach(Link link) {
        byContainer.remove(link.container);
        link.container = null;
    }

    void drop(Long id) {
        byContainer.remove(byId.remove(id).container);
    }
}
