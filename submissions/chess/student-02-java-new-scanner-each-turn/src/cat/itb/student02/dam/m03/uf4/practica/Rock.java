package cat.itb.student02.dam.m03.uf4.practica;

public class Rock extends ChessPiece {
    public Rock(boolean white) {
        super(white, "Torre");
    }

    @Override
    public String getPieceString() {
        return "♜";
    }

    @Override
    boolean isMovePossible(Position from, Position to) {
        return from.filesTo(to) == 0 || from.ranksTo(to) == 0;
    }
}
