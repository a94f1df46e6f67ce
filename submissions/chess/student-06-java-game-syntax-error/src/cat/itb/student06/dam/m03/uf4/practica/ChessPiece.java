package cat.itb.student06.dam.m03.uf4.practica;

public abstract class ChessPiece {
    protected boolean white;

    ChessPiece(boolean white) { this.white = white; }

    abstract String getPieceString();

    public String toString() { return String.format("\033[%dm%s\033[39m", white ? 93 : 94, getPieceString()); }
}

class Rock extends ChessPiece {
    Rock(boolean b) { super(b); }
    String getPieceString() { return "♜"; }
}

class Knight extends ChessPiece {
    Knight(boolean b) { super(b); }
    String getPieceString() { return "♞"; }
}

class Bishop extends ChessPiece {
    Bishop(boolean b) { super(b); }
    String getPieceString() { return "♝"; }
}

class Queen extends ChessPiece {
    Queen(boolean b) { super(b); }
    String getPieceString() { return "♛"; }
}

class King extends ChessPiece {
    King(boolean b) { super(b); }
    String getPieceString() { return "♚"; }
}

class Pawn extends ChessPiece {
    Pawn(boolean b) { super(b); }
    String getPieceString() { return "♟"; }
}
