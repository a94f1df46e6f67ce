package escacs;

public class Taulell {
    Fitxa caselles[][] = new Fitxa[8][8];

    Taulell() {
        caselles[0] = fila(false);
        caselles[7] = fila(true);
        for (int c = 0; c < 8; c++) {
            caselles[1][c] = new Peo(false);
            caselles[6][c] = new Peo(true);
        }
    }

    static Fitxa[] fila(boolean b) {
        return new Fitxa[] {new Torre(b), new Cavall(b), new Alfil(b), new Dama(b), new Rei(b), new Alfil(b), new Cavall(b), new Torre(b)};
    }

    void pinta() {
        for (int f = 0; f < 8; f++) {
            System.out.print(8 - f + "|");
            for (Fitxa fitxa : caselles[f]) System.out.print((fitxa == null ? " " : fitxa) + "|");
            System.out.println();
        }
        System.out.println("  A B C D E F G H");
    }

    void mou(String de, String a) {
        int f1 = '8' - de.charAt(1), c1 = de.charAt(0) - 'A', f2 = '8' - a.charAt(1), c2 = a.charAt(0) - 'A';
        Fitxa fitxa = caselles[f1][c1];
        if (fitxa == null) {
            System.out.println("Error! No hi ha cap peça a " + de + "!");
        } else if (fitxa.potAnar(f2 - f1, c2 - c1)) {
            caselles[f1][c1] = null;
            caselles[f2][c2] = fitxa;
            System.out.println(fitxa.getClass().getSimpleName() + " es mou de " + de + " a " + a);
        } else {
            System.out.println("Error! El moviment Torre " + de + " a " + a + " no està permès.");
        }
    }
}
