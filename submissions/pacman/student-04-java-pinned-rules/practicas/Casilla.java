package practicas;

public class Casilla {
    static final String SIMBOLOS = "# .o";
    private TipoCasilla tipo;

    public Casilla(TipoCasilla tipo) {
        this.tipo = tipo;
    }

    public TipoCasilla getTipo() {
        return tipo;
    }

    public void setTipo(TipoCasilla tipo) {
        this.tipo = tipo;
    }

    @Override
    public String toString() {
        return String.valueOf(SIMBOLOS.charAt(tipo.ordinal()));
    }
}
