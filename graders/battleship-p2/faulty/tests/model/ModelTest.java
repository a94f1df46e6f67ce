package model;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import org.junit.Test;

/** Tests such as a student should write: between them, they catch every fault in faults.toml. */
public class ModelTest {
    private final Board board = new Board(10);

    private static Ship newShip() {
        return new Ship(Orientation.EAST, '#', "Kontiki");
    }

    @Test
    public void subtracts() {
        assertEquals(new Coordinate(6, 2), new Coordinate(7, 5).subtract(new Coordinate(1, 3)));
    }

    @Test
    public void positionIsCopied() {
        Ship ship = newShip();
        Coordinate position = new Coordinate(2, 3);
        ship.setPosition(position);
        position.set(0, 9);
        assertEquals(new Coordinate(2, 3), ship.getPosition());
    }

    @Test
    public void sizeHasLimits() {
        assertEquals(20, new Board(20).getSize());
        assertEquals(5, new Board(21).getSize());
    }

    @Test
    public void shipsMayNotTouch() {
        assertTrue(board.addShip(newShip(), new Coordinate(2, 2)));
        assertFalse(board.addShip(newShip(), new Coordinate(2, 3)));
    }

    @Test
    public void sinkingRevealsTheWaterAround() {
        board.addShip(newShip(), new Coordinate(2, 2));
        for (int x = 3; x <= 5; x++) {
            board.hit(new Coordinate(x, 4));
        }
        assertTrue(board.isSeen(new Coordinate(2, 3)));
    }
}
