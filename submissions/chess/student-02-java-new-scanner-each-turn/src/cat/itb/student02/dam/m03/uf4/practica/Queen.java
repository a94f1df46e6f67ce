package cat.itb.student02.dam.m03.uf4.practica;

public class Queen extends ChessPiece {
    public Queen(boolean white) {
        super(white, "Reina");
    }

    @Override
    public String getPieceString() {
        return "♛";
    }

    @Override
    boolean isMovePossible(Position from, Position to) {
        return from.filesTo(to) * from.ranksTo(to) == 0 || from.filesTo(to) == from.ranksTo(to);
    }
}
