// Inside the package, so that a type or a member that is not public can still be played with.
package model;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;

/** Plays the script on standard input against your model. The handout lists the commands. */
public class Replay {
    private final Map<String, Board> boards = new HashMap<>();
    private final Map<String, Ship> ships = new HashMap<>();

    /** Carries out one command, and returns what there is to print. */
    private String perform(String[] words) throws Exception {
        String name = words[1];
        Board board = boards.get(name);
        switch (words[0]) {
            case "board":
                boards.put(name, new Board(Integer.parseInt(words[2])));
                return null;
            case "ship":
                ships.put(name, new Ship(Orientation.valueOf(words[3]), words[2].charAt(0), name));
                return null;
            case "add":
                return board.addShip(ships.get(words[2]), cell(words[3], words[4])) ? "placed" : "refused";
            case "hit":
                return board.hit(cell(words[2], words[3])).name();
            case "show":
                return board.show(words[2].equals("owner"));
            case "print":
                return board != null ? board.toString() : ships.get(name).toString();
            default:
                throw new IllegalArgumentException("Unknown command: " + words[0]);
        }
    }

    private static Coordinate cell(String x, String y) throws Exception {
        return new Coordinate(Integer.parseInt(x), Integer.parseInt(y));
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
            String answer = replay.perform(line.split(" "));
            if (answer != null) {
                // A line break too many has a check of its own.
                out.println(answer.replaceFirst("\n\\z", ""));
            }
        }
        out.flush();
    }
}
