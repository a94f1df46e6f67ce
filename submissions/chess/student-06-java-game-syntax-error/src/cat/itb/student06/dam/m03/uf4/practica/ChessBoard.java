package cat.itb.student06.dam.m03.uf4.practica;

public class ChessBoard {
    private final ChessPiece[][] pieces = new ChessPiece[8][8];

    public ChessBoard() {
        for (int x = 0; x < 8; x++) {
            pieces[0][x] = officer(x, true);
            pieces[1][x] = new Pawn(true);
            pieces[6][x] = new Pawn(false);
            pieces[7][x] = officer(x, false);
        }
    }

    private static ChessPiece officer(int x, boolean white) {
        return switch (x + 1) {
            case 1, 8 -> new Rock(white);
            case 2, 7 -> new Knight(white);
            case 3, 6 -> new Bishop(white);
            case 4 -> new Queen(white);
            default -> new King(white);
        };
    }

    public void paint() {
        for (int y = 7; y >= 0; y--) {
            String line = y + 1 + "|";
            for (int x = 0; x < 8; x++) line += (pieces[y][x] == null ? " " : pieces[y][x].toString()) + "|";
            System.out.println(line);
        }
        System.out.println("  A B C D E F G H ");
    }
}
