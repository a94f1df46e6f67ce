package fairmark.host;

import java.security.SecureRandom;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** Stands in for the JDK's unseeded randomness. Each check draws the same numbers, so one program gets one mark. */
public final class Chance {
    private final Seeded shared = new Seeded(0x5EED);
    private final Random seeds = new Random(0xFA12);
    private long clockSeed;
    private long clockReadings = -1;
    private long substitute;

    private static Chance ofThisCheck() {
        return Host.instance().check().chance();
    }

    public static double random() {
        return ofThisCheck().shared.nextDouble();
    }

    public static void shuffle(List<?> list) {
        Collections.shuffle(list, ofThisCheck().shared);
    }

    public static RandomGenerator getDefault() {
        return new Seeded();
    }

    public static UUID randomUUID() {
        Random bits = ofThisCheck().shared;
        // Version 4, variant 2.
        return new UUID(bits.nextLong() & ~0xF000L | 0x4000L, bits.nextLong() >>> 2 | Long.MIN_VALUE);
    }

    /** One reading of the clock always gives one seed, and each new reading another. */
    private synchronized long inPlaceOf(long seed, Clock clock) {
        if (seed != clockSeed || clock.readings() != clockReadings) {
            clockSeed = seed;
            clockReadings = clock.readings();
            substitute = seeds.nextLong();
        }
        return substitute;
    }

    /** For Random and ThreadLocalRandom. */
    public static final class Seeded extends Random {
        private static final long serialVersionUID = 1L;

        public Seeded() {
            super(ofThisCheck().seeds.nextLong());
        }

        public Seeded(long seed) {
            super(seed);
        }

        public static Seeded current() {
            return ofThisCheck().shared;
        }

        /** Random's constructor calls this too. */
        @Override
        public synchronized void setSeed(long seed) {
            Clock clock = Host.instance().check().clock;
            super.setSeed(clock.gave(seed) ? ofThisCheck().inPlaceOf(seed, clock) : seed);
        }
    }

    public static final class Secure extends SecureRandom {
        private static final long serialVersionUID = 1L;
        private final Random source = new Seeded();

        public Secure() {}

        public Secure(byte[] seed) {
            super(seed);
        }

        @Override
        public void nextBytes(byte[] bytes) {
            source.nextBytes(bytes);
        }
    }
}
