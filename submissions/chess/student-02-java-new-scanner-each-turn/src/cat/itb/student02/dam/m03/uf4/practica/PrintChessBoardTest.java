package cat.itb.student02.dam.m03.uf4.practica;

public class PrintChessBoardTest {
    public static void main(String[] args) {
        new ChessBoard().paint();
    }
}
