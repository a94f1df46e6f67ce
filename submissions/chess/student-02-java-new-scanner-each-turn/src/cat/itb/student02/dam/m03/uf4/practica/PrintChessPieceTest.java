package cat.itb.student02.dam.m03.uf4.practica;

public class PrintChessPieceTest {
    public static void main(String[] args) {
        System.out.println(new Rock(true));
    }
}
