package cat.itb.student02.dam.m03.uf4.practica;

public class Pawn extends ChessPiece {
    public Pawn(boolean white) {
        super(white, "Peó");
    }

    @Override
    public String getPieceString() {
        return "♟";
    }

    @Override
    boolean isMovePossible(Position from, Position to) {
        int forward = (to.rank() - from.rank()) * (white ? 1 : -1);
        boolean atHome = from.rank() == (white ? 1 : 6);
        return forward == 1 && from.filesTo(to) <= 1 || forward == 2 && from.filesTo(to) == 0 && atHome;
    }
}
