package model.ship;

import model.Orientation;

/** A ship of 2 cells. */
public class Destroyer extends Ship {
    /** Creates an undamaged destroyer. */
    public Destroyer(Orientation orientation) {
        super(orientation, 'Ω', "Destroyer");
        shape = new int[][] {
            {0,0,0,0,0,  0,0,1,0,0,  0,0,1,0,0,  0,0,0,0,0,  0,0,0,0,0}, // NORTH
            {0,0,0,0,0,  0,0,0,0,0,  0,1,1,0,0,  0,0,0,0,0,  0,0,0,0,0}, // EAST
            {0,0,0,0,0,  0,0,1,0,0,  0,0,1,0,0,  0,0,0,0,0,  0,0,0,0,0}, // SOUTH
            {0,0,0,0,0,  0,0,0,0,0,  0,1,1,0,0,  0,0,0,0,0,  0,0,0,0,0}, // WEST
        };
    }
}
