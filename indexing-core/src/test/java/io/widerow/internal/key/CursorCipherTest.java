package io.widerow.internal.key;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CursorCipherTest {

  private final CursorCipher cipher = new CursorCipher(CursorKeys.randomSecret());

  @Test
  void anyBytesComeBackWhole() {
    Random random = new Random(1);
    for (int length = 0; length < 300; length++) {
      byte[] plain = new byte[length];
      random.nextBytes(plain);
      // These two are what the padding is made of.
      Arrays.fill(plain, length / 2, length, (byte) (length % 2 == 0 ? 0x80 : 0));

      assertThat(
              cipher.decrypt(
                  cipher.encrypt(Bytes.wrap(plain), hasher -> hasher.putInt(1)),
                  hasher -> hasher.putInt(1)))
          .isEqualTo(Bytes.wrap(plain));
    }
  }

  @Test
  void anotherKeyOrQueryCannotDecrypt() {
    Bytes encrypted = cipher.encrypt(Bytes.of(1, 2, 3), hasher -> hasher.putInt(1));

    assertThat(cipher.decrypt(encrypted, hasher -> hasher.putInt(2))).isNull();
    assertThat(
            new CursorCipher(CursorKeys.randomSecret())
                .decrypt(encrypted, hasher -> hasher.putInt(1)))
        .isNull();
  }

  @Test
  void similarPositionsShareNeitherALengthThatTellsThemApartNorAPrefix() {
    Bytes shorter = cipher.encrypt(Bytes.wrap(new byte[10]), hasher -> hasher.putInt(1));
    Bytes longer = cipher.encrypt(Bytes.wrap(new byte[60]), hasher -> hasher.putInt(1));

    assertThat(shorter.length()).isEqualTo(longer.length());
    assertThat(shorter.slice(16, 26)).isNotEqualTo(longer.slice(16, 26));
  }
}
