package model;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import model.aircraft.Board3D;
import model.aircraft.Coordinate3D;
import model.aircraft.Fighter;
import model.exceptions.CoordinateAlreadyHitException;
import model.exceptions.OccupiedCoordinateException;
import org.junit.Before;
import org.junit.Test;

/** Tests such as a student should write: between them, they catch every fault in faults.toml. */
public class ModelTest {
    private final Board board = new Board3D(5);

    @Before
    public void placeFighter() throws Exception {
        board.addCraft(new Fighter(Orientation.EAST), new Coordinate3D(0, 0, 1));
    }

    @Test(expected = IllegalArgumentException.class)
    public void sizeFourIsTooSmall() {
        new Board3D(4);
    }

    @Test
    public void everyAxisEnds() {
        assertFalse(board.checkCoordinate(new Coordinate3D(5, 0, 0)));
        assertFalse(board.checkCoordinate(new Coordinate3D(0, 5, 0)));
        assertFalse(board.checkCoordinate(new Coordinate3D(0, 0, 5)));
    }

    @Test(expected = OccupiedCoordinateException.class)
    public void overlapIsRefused() throws Exception {
        board.addCraft(new Fighter(Orientation.NORTH), new Coordinate3D(0, 0, 1));
    }

    @Test(expected = CoordinateAlreadyHitException.class)
    public void secondShotIsRefused() throws Exception {
        board.hit(new Coordinate3D(0, 2, 1));
        board.hit(new Coordinate3D(0, 2, 1));
    }

    @Test
    public void hasNeighboursInThreeLayers() {
        assertEquals(26, new Coordinate3D(1, 1, 1).adjacentCoordinates().size());
    }
}
