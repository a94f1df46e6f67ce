package cat.itb.student02.dam.m03.uf4.practica;

public class Bishop extends ChessPiece {
    public Bishop(boolean white) {
        super(white, "Àlfil");
    }

    @Override
    public String getPieceString() {
        return "♝";
    }

    @Override
    boolean isMovePossible(Position from, Position to) {
        return from.filesTo(to) == from.ranksTo(to);
    }
}
