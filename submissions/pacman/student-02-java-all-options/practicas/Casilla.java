package practicas;

public class Casilla {
    public static final int MURO = 0, VACIA = 1, PUNTO = 2, ESPECIAL = 3;
    private int tipo;

    public Casilla(int tipo) {
        this.tipo = tipo;
    }

    public int getTipo() {
        return tipo;
    }

    public void setTipo(int tipo) {
        this.tipo = tipo;
    }

    @Override
    public String toString() {
        return "# .O".substring(tipo, tipo + 1);
    }
}
