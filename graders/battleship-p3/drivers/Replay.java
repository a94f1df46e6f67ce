// Inside the package, so that a type or a member that is not public can still be played with.
package model;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;
import java.util.Set;

/** Plays the script on standard input against your model. The handout lists the commands. */
public class Replay {
    private static final Set<String> BROKEN_RULES = Set.of(
            "InvalidCoordinateException",
            "OccupiedCoordinateException",
            "NextToAnotherCraftException",
            "CoordinateAlreadyHitException");

    private final Map<String, Board> boards = new HashMap<>();
    private final Map<String, Craft> crafts = new HashMap<>();

    /** Classes are loaded by name, so a broken one costs only the scripts that use it. */
    private static Object create(String kind, Class<?> parameter, Object argument) throws Exception {
        var constructor = Class.forName("model." + kind).getDeclaredConstructor(parameter);
        constructor.setAccessible(true);
        return constructor.newInstance(argument);
    }

    private static Coordinate cell(String[] words, int first) throws Exception {
        int[] numbers = Arrays.stream(words, first, words.length).mapToInt(Integer::parseInt).toArray();
        return CoordinateFactory.createCoordinate(numbers);
    }

    /** Carries out one command, and returns what there is to print. */
    private String perform(String[] words) throws Exception {
        String name = words[1];
        switch (words[0]) {
            case "board":
                boards.put(name, (Board) create(words[2], int.class, Integer.parseInt(words[3])));
                return null;
            case "craft":
                crafts.put(name, (Craft) create(words[2], Orientation.class, Orientation.valueOf(words[3])));
                return null;
            case "add":
                boards.get(name).addCraft(crafts.get(words[2]), cell(words, 3));
                return "placed";
            case "hit":
                return boards.get(name).hit(cell(words, 2)).name();
            case "show":
                return boards.get(name).show(words[2].equals("owner"));
            default:
                throw new IllegalArgumentException("Unknown command: " + words[0]);
        }
    }

    private String answer(String line) throws Exception {
        try {
            return perform(line.split(" "));
        } catch (Exception error) {
            if (!BROKEN_RULES.contains(error.getClass().getSimpleName())) {
                throw error;
            }
            return error.getClass().getSimpleName();
        }
    }

    public static void main(String[] args) throws Exception {
        PrintStream out = System.out;
        // Whatever the model prints is dropped, so a forgotten debugging line costs nothing.
        System.setOut(new PrintStream(new ByteArrayOutputStream()));
        Replay replay = new Replay();
        Scanner script = new Scanner(System.in, "UTF-8");
        while (script.hasNextLine()) {
            String line = script.nextLine();
            out.println("> " + line);
            String answer = replay.answer(line);
            if (answer != null) {
                // A line break too many has a check of its own.
                out.println(answer.replaceFirst("\n\\z", ""));
            }
        }
        out.flush();
    }
}
