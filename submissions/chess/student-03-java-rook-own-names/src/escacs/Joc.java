package escacs;

import java.util.Scanner;

public class Joc {
    public static void main(String[] args) {
        Scanner teclat = new Scanner(System.in);
        Taulell taulell = new Taulell();
        taulell.pinta();
        for (String de = teclat.next(); !de.equals("-1"); de = teclat.next()) {
            taulell.mou(de.toUpperCase(), teclat.next().toUpperCase());
            taulell.pinta();
        }
    }
}
