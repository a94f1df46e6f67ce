package cat.itb.student02.dam.m03.uf4.practica;

import java.util.ArrayList;
import java.util.List;

public class ChessBoard {
    private ChessPiece[][] cells = new ChessPiece[8][];
    private Position enPassant;
    boolean whiteTurn = true;

    public ChessBoard() {
        for (int rank = 0; rank < 8; rank++) {
            boolean w = rank < 2;
            cells[rank] = new ChessPiece[8];
            if (rank == 0 || rank == 7) {
                cells[rank] = new ChessPiece[] {
                    new Rock(w), new Knight(w), new Bishop(w), new Queen(w),
                    new King(w), new Bishop(w), new Knight(w), new Rock(w)
                };
            } else if (rank == 1 || rank == 6) {
                for (int file = 0; file < 8; file++) cells[rank][file] = new Pawn(w);
            }
        }
    }

    ChessPiece get(Position p) {
        return cells[p.rank()][p.file()];
    }

    public void paint() {
        StringBuilder text = new StringBuilder();
        for (int row = 0; row < 8; row++) {
            int rank = whiteTurn ? 7 - row : row;
            text.append(rank + 1).append('|');
            for (int column = 0; column < 8; column++) {
                ChessPiece piece = cells[rank][whiteTurn ? column : 7 - column];
                text.append(piece == null ? " " : piece).append('|');
            }
            text.append('\n');
        }
        System.out.println(text.append(whiteTurn ? "  A B C D E F G H " : "  H G F E D C B A "));
    }

    public boolean move(Position from, Position to) {
        if (error(from, to) != null) return false;
        boolean doubleStep = get(from) instanceof Pawn && from.ranksTo(to) == 2;
        shift(from, to);
        enPassant = doubleStep ? from.towards(to) : null;
        whiteTurn = !whiteTurn;
        return true;
    }

    String error(Position from, Position to) {
        ChessPiece piece = get(from);
        if (piece == null) return "No hi ha cap peça a " + from + "!";
        if (piece.white != whiteTurn) return "La peça de " + from + " no és teva!";
        if (!from.is(to) && get(to) != null && get(to).white == whiteTurn) {
            return "No pots capturar la teva peça de " + to + "!";
        }
        if (!reaches(from, to)) return "El moviment " + piece.name + " " + from + " a " + to + " no està permitit.";
        ChessPiece[][] saved = cells;
        cells = new ChessPiece[8][];
        for (int rank = 0; rank < 8; rank++) cells[rank] = saved[rank].clone();
        shift(from, to);
        boolean exposed = inCheck();
        cells = saved;
        return exposed ? "El rei quedaria en escac." : null;
    }

    boolean inCheck() {
        for (Position king : squaresOf(whiteTurn)) {
            if (!(get(king) instanceof King)) continue;
            for (Position enemy : squaresOf(!whiteTurn)) {
                if (reaches(enemy, king)) return true;
            }
        }
        return false;
    }

    boolean canMove() {
        for (Position from : squaresOf(whiteTurn)) {
            for (int i = 0; i < 64; i++) {
                Position to = new Position(i % 8, i / 8);
                if (reaches(from, to) && error(from, to) == null) return true;
            }
        }
        return false;
    }

    private List<Position> squaresOf(boolean white) {
        List<Position> found = new ArrayList<>();
        for (int i = 0; i < 64; i++) {
            ChessPiece piece = cells[i / 8][i % 8];
            if (piece != null && piece.white == white) found.add(new Position(i % 8, i / 8));
        }
        return found;
    }

    private boolean reaches(Position from, Position to) {
        ChessPiece piece = get(from);
        if (from.is(to) || !piece.isMovePossible(from, to)) return false;
        if (piece instanceof Knight) return true;
        for (Position p = from.towards(to); !p.is(to); p = p.towards(to)) {
            if (get(p) != null) return false;
        }
        if (!(piece instanceof Pawn)) return true;
        return from.filesTo(to) == 0 ? get(to) == null : get(to) != null || to.is(enPassant);
    }

    private void shift(Position from, Position to) {
        if (get(from) instanceof Pawn && to.is(enPassant)) cells[from.rank()][to.file()] = null;
        cells[to.rank()][to.file()] = get(from);
        cells[from.rank()][from.file()] = null;
    }
}
