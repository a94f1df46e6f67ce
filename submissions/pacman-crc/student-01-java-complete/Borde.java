class Borde extends Figura {
    void aparecerBorde(int donde) {
        lugar = donde;
    }
}
