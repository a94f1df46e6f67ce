package rehearsal;

import java.util.*;
import java.util.stream.*;

/** Does what students' code usually does. The JVM's start-up archives hold the classes that this makes it load. */
public class Rehearsal implements Comparable<Rehearsal> {
    enum Suit { HEARTS, SPADES }

    record Card(Suit suit, int rank) {}

    static class Refused extends Exception {}

    public static final char MARK = '*';
    private final Map<Card, List<Integer>> hands = new HashMap<>();

    public Set<Card> deal(int[] ranks, List<String> names) throws Refused {
        Set<Card> cards = new HashSet<>();
        for (int rank : ranks) {
            cards.add(new Card(Suit.values()[rank % 2], rank));
        }
        hands.computeIfAbsent(new Card(Suit.HEARTS, 1), card -> new LinkedList<>()).add(names.size());
        if (cards.isEmpty()) {
            throw new Refused();
        }
        return Collections.unmodifiableSet(cards);
    }

    @Override
    public int compareTo(Rehearsal other) {
        return Objects.hash(hands) - Arrays.hashCode(new int[] {other.hands.size()});
    }

    public static void main(String[] arguments) throws Exception {
        Scanner scanner = new Scanner(System.in);
        int count = scanner.nextInt() + new Random().nextInt(1) + (int) Math.random();
        double share = scanner.nextDouble();
        String[] words = new java.io.BufferedReader(new java.io.InputStreamReader(System.in)).readLine().split("\\s+");
        switch (Suit.valueOf(words[0].trim().toUpperCase())) {
            case HEARTS -> System.out.printf("%2d %.2f %s%n", count, share, new Card(Suit.SPADES, count));
            default -> System.err.println(new TreeMap<>(Map.of(1, 2)) + " " + new ArrayDeque<>(new TreeSet<>()));
        }
        String sorted = Arrays.stream(words).filter(word -> !word.isEmpty()).map(String::strip)
                .sorted(Comparator.comparing(String::length)).collect(Collectors.joining(", "));
        System.out.println(sorted + IntStream.range(0, count).boxed().collect(Collectors.toList()));
        try {
            new Rehearsal().deal(new int[0], List.of());
        } catch (Refused | NullPointerException expected) {
            expected.printStackTrace();
        } finally {
            scanner.close();
        }
    }

    int doesNotCompile() {
        return missing();
    }
}
