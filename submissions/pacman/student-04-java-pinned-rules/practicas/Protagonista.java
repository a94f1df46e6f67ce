package practicas;

public class Protagonista extends Ficha {
    public Protagonista(int fila, int columna) {
        super(fila, columna);
    }

    public void mover(Casilla[][] casillas, char tecla) {
        int pedida = "WASD".indexOf(Character.toUpperCase(tecla));
        direccion = pedida < 0 ? direccion : pedida;
        if (!choca(casillas, direccion)) {
            avanzar(direccion);
        }
    }
}
