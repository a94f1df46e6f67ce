package practicas;

public enum TipoCasilla { MURO, VACIA, PUNTO, PUNTO_ESPECIAL }
