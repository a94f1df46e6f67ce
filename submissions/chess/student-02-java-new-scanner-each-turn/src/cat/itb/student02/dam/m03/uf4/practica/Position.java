package cat.itb.student02.dam.m03.uf4.practica;

public record Position(int file, int rank) {
    static Position parse(String text) {
        return new Position(text.charAt(0) - 'A', text.charAt(1) - '1');
    }

    int filesTo(Position other) {
        return Math.abs(other.file - file);
    }

    int ranksTo(Position other) {
        return Math.abs(other.rank - rank);
    }

    Position towards(Position other) {
        return new Position(file + Integer.signum(other.file - file), rank + Integer.signum(other.rank - rank));
    }

    boolean is(Position other) {
        return other != null && file == other.file && rank == other.rank;
    }

    @Override
    public String toString() {
        return "" + (char) ('A' + file) + (rank + 1);
    }
}
