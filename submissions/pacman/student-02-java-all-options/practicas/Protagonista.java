package practicas;

public class Protagonista {
    static final int[] DX = {0, 1, 0, -1}, DY = {-1, 0, 1, 0};
    int x = 1, y = 1;
    private int direccion = 3;

    /** Returns whether he took a step. */
    public boolean mover(Casilla[][] casillas, char tecla) {
        if ("WDSA".indexOf(tecla) >= 0) {
            direccion = "WDSA".indexOf(tecla);
        }
        if (casillas[y + DY[direccion]][x + DX[direccion]].getTipo() == Casilla.MURO) {
            return false;
        }
        x += DX[direccion];
        y += DY[direccion];
        return true;
    }
}
