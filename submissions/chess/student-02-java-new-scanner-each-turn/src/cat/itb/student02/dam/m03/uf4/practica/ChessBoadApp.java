package cat.itb.student02.dam.m03.uf4.practica;

import java.util.Scanner;

public class ChessBoadApp {
    private static final ChessBoard board = new ChessBoard();

    public static void main(String[] args) {
        board.paint();
        boolean playing = true;
        while (playing) {
            Scanner keyboard = new Scanner(System.in);
            String line = keyboard.hasNextLine() ? keyboard.nextLine().trim().toUpperCase() : "-1";
            if (line.equals("-1")) return;
            if (line.isEmpty()) continue;
            System.out.println();
            playing = play(line);
            board.paint();
        }
    }

    private static boolean play(String line) {
        if (!line.matches("[A-H][1-8]\\s+[A-H][1-8]")) {
            System.out.println("Error! Entrada no vàlida.");
            return true;
        }
        Position from = Position.parse(line);
        Position to = Position.parse(line.substring(2).trim());
        if (!board.move(from, to)) {
            System.out.println("Error! " + board.error(from, to));
            return true;
        }
        System.out.println(board.get(to).name + " es mou de " + from + " a " + to);
        if (board.canMove()) {
            if (board.inCheck()) System.out.println("Escac!");
            return true;
        }
        String winner = board.whiteTurn ? "negres" : "blanques";
        System.out.println(board.inCheck() ? "Escac i mat! Guanyen les " + winner + "." : "Taules per ofegat.");
        return false;
    }
}
