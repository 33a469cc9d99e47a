package columnar

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// Arrow and pandas keep the types that Parquet lacks, such as durations, categories and time
// zones, in a schema of their own under this key. They ignore it unless it has every column.
const arrowSchemaKey = "ARROW:schema"

// The slots and constants of Arrow's Message.fbs and Schema.fbs.
const (
	messageVersion, messageHeaderType, messageHeader, messageSlots    = 0, 1, 2, 3
	schemaFields, schemaMetadata, schemaSlots                         = 1, 2, 3
	fieldName, fieldNullable, fieldTypeType, fieldType, fieldChildren = 0, 1, 2, 3, 5
	fieldSlots, intBitWidth, intIsSigned, intSlots                    = 6, 0, 1, 2
	entryKey, entryValue, entrySlots                                  = 0, 1, 2
	schemaHeader, intType, utf8Type                                   = 1, 2, 5
	arrowContinuation                                                 = "\xff\xff\xff\xff"
)

// extendArrowSchema adds columns of strings or int64, and replaces the metadata, which Arrow takes from
// here. The old message is kept whole at the end of the new one, whose list of fields points into it.
func extendArrowSchema(encoded string, added []parquet.Field, metadata []format.KeyValue) (_ string, err error) {
	defer recoverDamage(&err)
	old, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || string(old[:4]) != arrowContinuation {
		return "", errors.New("the Arrow schema is in an unknown form")
	}
	old = slices.Concat(old[8:], make([]byte, -len(old)&7))
	message := flatbuffers.Table{Bytes: old, Pos: flatbuffers.GetUOffsetT(old)}
	slot := func(number int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*number) }
	var schema flatbuffers.Table
	message.Union(&schema, flatbuffers.UOffsetT(message.Offset(slot(messageHeader))))

	b := flatbuffers.NewBuilder(2 * len(old))
	b.Prep(8, len(old))
	for _, char := range slices.Backward(old) {
		b.PlaceByte(char)
	}
	var fields []flatbuffers.UOffsetT
	list := flatbuffers.UOffsetT(schema.Offset(slot(schemaFields)))
	for i := range schema.VectorLen(list) {
		at := schema.Indirect(schema.Vector(list) + flatbuffers.UOffsetT(4*i))
		fields = append(fields, flatbuffers.UOffsetT(len(old))-at) // a builder counts from the end
	}
	for _, field := range added {
		fields = append(fields, buildArrowField(b, field))
	}
	list = b.CreateVectorOfTables(fields)
	entries := buildArrowMetadata(b, metadata)
	b.StartObject(schemaSlots)
	b.PrependUOffsetTSlot(schemaFields, list, 0)
	b.PrependUOffsetTSlot(schemaMetadata, entries, 0)
	header := b.EndObject()
	b.StartObject(messageSlots)
	b.PrependInt16Slot(messageVersion, message.GetInt16Slot(slot(messageVersion), 0), 0)
	b.PrependByteSlot(messageHeaderType, schemaHeader, 0)
	b.PrependUOffsetTSlot(messageHeader, header, 0)
	b.Finish(b.EndObject())
	framed := binary.LittleEndian.AppendUint32([]byte(arrowContinuation), uint32(len(b.FinishedBytes())))
	return base64.StdEncoding.EncodeToString(append(framed, b.FinishedBytes()...)), nil
}

func buildArrowField(b *flatbuffers.Builder, field parquet.Field) flatbuffers.UOffsetT {
	name, children, kind := b.CreateString(field.Name()), b.CreateVectorOfTables(nil), byte(utf8Type)
	b.StartObject(intSlots)
	if field.Type().Kind() == parquet.Int64 {
		kind = intType
		b.PrependInt32Slot(intBitWidth, 64, 0)
		b.PrependBoolSlot(intIsSigned, true, false)
	}
	details := b.EndObject()
	b.StartObject(fieldSlots)
	b.PrependUOffsetTSlot(fieldName, name, 0)
	b.PrependBoolSlot(fieldNullable, true, false)
	b.PrependByteSlot(fieldTypeType, kind, 0)
	b.PrependUOffsetTSlot(fieldType, details, 0)
	b.PrependUOffsetTSlot(fieldChildren, children, 0)
	return b.EndObject()
}

func buildArrowMetadata(b *flatbuffers.Builder, metadata []format.KeyValue) flatbuffers.UOffsetT {
	var entries []flatbuffers.UOffsetT
	for _, entry := range metadata {
		if entry.Key != arrowSchemaKey {
			key, value := b.CreateString(entry.Key), b.CreateString(entry.Value)
			b.StartObject(entrySlots)
			b.PrependUOffsetTSlot(entryKey, key, 0)
			b.PrependUOffsetTSlot(entryValue, value, 0)
			entries = append(entries, b.EndObject())
		}
	}
	return b.CreateVectorOfTables(entries)
}
