package escacs;

public abstract class Fitxa {
    boolean blanca;

    Fitxa(boolean blanca) { this.blanca = blanca; }

    abstract String simbol();

    boolean potAnar(int files, int columnes) { return true; }

    public String toString() { return "\033[0;" + (blanca ? 33 : 34) + "m" + simbol() + "\033[0m"; }
}

class Torre extends Fitxa {
    Torre(boolean b) { super(b); }
    String simbol() { return "♜"; }
    boolean potAnar(int files, int columnes) { return files == 0 || columnes == 0; }
}

class Cavall extends Fitxa {
    Cavall(boolean b) { super(b); }
    String simbol() { return "♞"; }
}

class Alfil extends Fitxa {
    Alfil(boolean b) { super(b); }
    String simbol() { return "♝"; }
}

class Dama extends Fitxa {
    Dama(boolean b) { super(b); }
    String simbol() { return "♛"; }
}

class Rei extends Fitxa {
    Rei(boolean b) { super(b); }
    String simbol() { return "♚"; }
}

class Peo extends Fitxa {
    Peo(boolean b) { super(b); }
    String simbol() { return "♟"; }
}
