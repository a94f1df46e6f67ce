package cat.itb.student02.dam.m03.uf4.practica;

public class Knight extends ChessPiece {
    public Knight(boolean white) {
        super(white, "Cavall");
    }

    @Override
    public String getPieceString() {
        return "♞";
    }

    @Override
    boolean isMovePossible(Position from, Position to) {
        return from.filesTo(to) * from.ranksTo(to) == 2;
    }
}
