abstract class Pildora extends Figura {
    private final int[] quedan;
    final int valor;

    Pildora(int[] quedan, int valor) {
        this.quedan = quedan;
        this.valor = valor;
    }

    void aparecerPildora(int donde) {
        lugar = donde;
        quedan[0]++;
    }

    void decrementar(int n) {
        quedan[0] -= n;
    }

    void desapareceP() {
        lugar = -1;
    }
}

class PildoraN extends Pildora {
    PildoraN(int[] quedan) {
        super(quedan, 10);
    }
}

class PildoraM extends Pildora {
    PildoraM(int[] quedan) {
        super(quedan, 50);
    }
}
