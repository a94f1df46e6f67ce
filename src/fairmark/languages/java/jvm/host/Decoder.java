package fairmark.host;

import fairmark.wire.Json;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** The judge's values. Numbers, strings and containers stay loose until {@code Conversion} gives them a type. */
final class Decoder {
    private final Check check;
    private final Map<Object, Callback> callbacks = new HashMap<>();

    Decoder(Check check) {
        this.check = check;
    }

    /** Applies a message's news about linked containers, and decodes what it holds under {@code field}. */
    Object read(Map<String, Object> message, String field) {
        for (Object change : Json.asArray(message.get("changed"))) {
            List<Object> pair = Json.asArray(change);
            Containers.update(check, check.links.byId.get(pair.get(0)), decodeAll(pair.get(1)));
        }
        Object value = field.equals("args") ? decodeAll(message.get(field)) : decode(message.get(field));
        for (Object id : Json.asArray(message.get("dropped"))) {
            check.links.drop((Long) id);
        }
        return value;
    }

    private List<Object> decodeAll(Object trees) {
        List<Object> values = new ArrayList<>();
        for (Object tree : Json.asArray(trees)) {
            values.add(decode(tree));
        }
        return values;
    }

    private Object decode(Object tree) {
        if (!(tree instanceof List<?> parts)) {
            return tree;
        }
        String tag = (String) parts.get(0);
        Object first = parts.get(1);
        return switch (tag) {
            case "yours" -> check.handles.get(Json.asInt(first) - 1);
            case "link" -> check.links.byId.get(first);
            case "tuple" -> Link.tuple(decodeAll(first));
            case "frozenset" -> container(Link.NO_ID, "set", first);
            case "list", "deque" -> container((Long) first, "list", parts.get(2));
            case "set" -> container((Long) first, "set", parts.get(2));
            case "dict", "OrderedDict", "Counter", "defaultdict" -> container((Long) first, "dict", parts.get(2));
            case "int" -> new BigInteger((String) first, 16);
            case "bytes" -> HexFormat.of().parseHex((String) first);
            case "value" -> PlainValues.build((String) first, decodeAll(parts.get(2)));
            case "exception" -> exception(first, parts.get(2), (String) parts.get(4));
            case "test" -> callback(first, Json.asArray(parts.get(3)));
            default -> throw Refusal.unsupported(tag.equals("type") || tag.equals("library") ? "" + first : tag);
        };
    }

    private Link container(long id, String kind, Object items) {
        Link link = new Link(id, kind);
        if (id != Link.NO_ID) {
            check.links.byId.put(id, link);
        }
        link.received = decodeAll(items);
        return link;
    }

    private Callback callback(Object id, List<Object> operators) {
        if (!callbacks.containsKey(id)) {
            callbacks.put(id, new Callback(id, operators.contains("call")));
        }
        return callbacks.get(id);
    }

    private Throwable exception(Object id, Object type, String message) {
        List<Object> parts = Json.asArray(type);
        Throwable error = PlainValues.exception(parts.get(0).equals("type") ? (String) parts.get(1) : "", message);
        check.encoder.borrowed.put(error, id);
        return error;
    }
}
