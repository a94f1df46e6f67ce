package model.ship;

import model.Orientation;

/** A ship of 5 cells. */
public class Carrier extends Ship {
    /** Creates an undamaged carrier. */
    public Carrier(Orientation orientation) {
        super(orientation, '®', "Carrier");
        shape = new int[][] {
            {0,0,1,0,0,  0,0,1,0,0,  0,0,1,0,0,  0,0,1,0,0,  0,0,1,0,0}, // NORTH
            {0,0,0,0,0,  0,0,0,0,0,  1,1,1,1,1,  0,0,0,0,0,  0,0,0,0,0}, // EAST
            {0,0,1,0,0,  0,0,1,0,0,  0,0,1,0,0,  0,0,1,0,0,  0,0,1,0,0}, // SOUTH
            {0,0,0,0,0,  0,0,0,0,0,  1,1,1,1,1,  0,0,0,0,0,  0,0,0,0,0}, // WEST
        };
    }
}
