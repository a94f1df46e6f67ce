package cat.itb.student06.dam.m03.uf4.practica;

public class PrintChessBoardTest {
    public static void main(String[] args) {
        ChessBoard board = new ChessBoard();
        board.paint();
    }
}
