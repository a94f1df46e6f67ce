package model.ship;

import model.Craft;
import model.Orientation;

/** A craft that sails. */
public abstract class Ship extends Craft {
    /** Creates an undamaged ship, whose subclass supplies the shape. */
    public Ship(Orientation orientation, char symbol, String name) {
        super(orientation, symbol, name);
    }
}
