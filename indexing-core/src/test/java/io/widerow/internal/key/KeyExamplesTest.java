package io.widerow.internal.key;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import com.google.common.collect.Iterables;
import io.widerow.internal.entity.Column;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.entity.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Format 1 is stored in users' tables: none of these bytes may ever change. */
class KeyExamplesTest {
  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          int              | NULL                                 | 01
          int              | 1                                    | 03 80000001
          int              | -1                                   | 03 7fffffff
          tinyint          | -128                                 | 03 00
          smallint         | 258                                  | 03 8102
          bigint           | 0                                    | 03 8000000000000000
          timestamp        | '1970-01-01T00:00:01Z'               | 03 80000000000003e8
          time             | '00:00:00.000000001'                 | 03 8000000000000001
          date             | '1970-01-02'                         | 03 80000001
          boolean          | true                                 | 03 01
          float            | 1.0                                  | 03 bf800000
          double           | -1.0                                 | 03 400fffffffffffff
          double           | -0.0                                 | 03 7fffffffffffffff
          double           | 0.0                                  | 03 8000000000000000
          double           | NaN                                  | 03 fff8000000000000
          text             | ''                                   | 03 0000
          text             | 'aé'                                 | 03 61c3a9 0000
          ascii            | 'A'                                  | 03 41 0000
          blob             | 0x00ff                               | 03 00ffff 0000
          inet             | '127.0.0.1'                          | 03 7f00ff00ff01 0000
          varint           | 0                                    | 03 02
          varint           | 123                                  | 03 03 8000000003 0d1f 00
          decimal          | 10.00                                | 03 03 8000000002 0b 00
          decimal          | 1E+1                                 | 03 03 8000000002 0b 00
          decimal          | -0.05                                | 03 01 8000000000 cc ff
          uuid             | 01234567-89ab-4cde-8f01-23456789abcd | 03 40123456789abcde 8f0123456789abcd
          uuid             | 01234567-89ab-1cde-8f01-23456789abcd | 03 1cde89ab01234567 8f0123456789abcd
          timeuuid         | 01234567-89ab-1cde-8f01-23456789abcd | 03 1cde89ab01234567 0f81a3c5e7092b4d
          list<tinyint>    | []                                   | 03 00
          list<tinyint>    | [2,1]                                | 03 0382 0381 00
          set<tinyint>     | {1,2}                                | 03 0381 0382 00
          map<text,boolean> | {'a':true}                          | 03 03610000 0301 00
          tuple<int,text>  | (NULL,'a')                           | 03 01 03610000 00
          tuple<int,text>  | (1,NULL)                             | 03 0380000001 00
          """)
  void aValueHasItsSpecifiedBytes(String typeName, String literal, String hex) {
    DataType type =
        Iterables.find(
            TestValues.TYPES, some -> some.asCql(false, true).replace(" ", "").equals(typeName));
    TypeCodec<Object> codec = CodecRegistry.DEFAULT.codecFor(type);
    ByteBuffer value = codec.encode(codec.parse(literal), ProtocolVersion.DEFAULT);

    assertThat(KeyEncoding.encode(type, value, false)).hasToString(hex.replace(" ", ""));
  }

  @Test
  void aValueOfNoBytesComesBetweenNullAndAllOthers() {
    assertThat(KeyEncoding.encode(DataTypes.INT, ByteBuffer.allocate(0), false)).hasToString("02");
  }

  @Test
  void aDescendingPartIsInverted() {
    assertThat(KeyEncoding.encode(DataTypes.TEXT, Bytes.of('a').buffer(), true))
        .hasToString("fc9effff");
    assertThat(KeyEncoding.encode(DataTypes.TEXT, null, true)).hasToString("fe");
  }

  @Test
  void dynamicValuesCarryATagThatOrdersTheirTypes() {
    Stream<Object> values =
        Stream.of(null, false, new BigDecimal("6.0"), "a", Bytes.of(1).buffer());

    assertThat(values.map(DynamicEncoding::encode).map(Bytes::toString))
        .containsExactly("01", "1000", "110380000000013d00", "12610000", "13010000");
  }

  @Test
  void anEntityKeyEndsWithTheExactBytesOfAPartitionKeyThatSortsByValue() {
    List<Column> columns =
        List.of(
            new Column("p", DataTypes.DECIMAL, Column.Kind.PARTITION_KEY, 0),
            new Column("c", DataTypes.TEXT, Column.Kind.CLUSTERING, 1));
    TableShape shape = new TableShape("k", "t", columns, 0, 0, new Values(CodecRegistry.DEFAULT));

    assertThat(shape.key(new BigDecimal("1.0"), "a").encoded())
        .hasToString("030380000000010b00" + "03610000" + "0300ff00ff00ff010a0000");
  }
}
