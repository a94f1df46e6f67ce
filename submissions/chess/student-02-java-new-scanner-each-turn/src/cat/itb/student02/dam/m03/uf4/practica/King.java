package cat.itb.student02.dam.m03.uf4.practica;

public class King extends ChessPiece {
    public King(boolean white) {
        super(white, "Rei");
    }

    @Override
    public String getPieceString() {
        return "♚";
    }

    @Override
    boolean isMovePossible(Position from, Position to) {
        return from.filesTo(to) <= 1 && from.ranksTo(to) <= 1;
    }
}
