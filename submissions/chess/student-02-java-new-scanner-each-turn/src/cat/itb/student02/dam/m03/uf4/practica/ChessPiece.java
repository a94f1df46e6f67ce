package cat.itb.student02.dam.m03.uf4.practica;

public abstract class ChessPiece {
    final boolean white;
    final String name;

    ChessPiece(boolean white, String name) {
        this.white = white;
        this.name = name;
    }

    public abstract String getPieceString();

    abstract boolean isMovePossible(Position from, Position to);

    @Override
    public String toString() {
        return (white ? "\u001B[33m" : "\u001B[34m") + getPieceString() + "\u001B[0m";
    }
}
