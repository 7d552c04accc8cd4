//! A block's selected columns as Arrow arrays, gathered from their dictionaries.

use std::borrow::Cow;
use std::sync::Arc;

use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{
    ArrayRef, ArrowPrimitiveType, BooleanArray, ListArray, PrimitiveArray, RecordBatch, StringArray,
};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use bytemuck::Pod;
use headcount_runner::report::TextRef;
use headcount_runner::{Column, ColumnValues, EncodedColumn};

use super::arena::Arena;
use crate::error::{Error, Result};

/// Copying this many bytes takes a few instructions, where a copy of any length is a call.
const SHORT: usize = 32;

pub fn schema(columns: &[Column]) -> SchemaRef {
    let field = |column: &Column| {
        let single = match column.values {
            ColumnValues::Texts(_) => DataType::Utf8,
            ColumnValues::Integers(_) => DataType::Int64,
            ColumnValues::Reals(_) => DataType::Float64,
            ColumnValues::Truths(_) => DataType::Boolean,
        };
        match column.is_list {
            true => Field::new(&column.name, DataType::new_list(single, true), true),
            false => Field::new(&column.name, single, true),
        }
    };
    Schema::new(Vec::from_iter(columns.iter().map(field))).into()
}

pub fn batch(
    schema: &SchemaRef,
    columns: &[EncodedColumn<'_>],
    arena: &Arena,
) -> Result<RecordBatch> {
    let arrays = columns.iter().map(|column| array(column, arena));
    RecordBatch::try_new(schema.clone(), arrays.collect::<Result<_>>()?).map_err(Error::runtime)
}

fn array(
    EncodedColumn { codes, dictionary }: &EncodedColumn<'_>,
    arena: &Arena,
) -> Result<ArrayRef> {
    let rows = (0..dictionary.offsets.len() - 1).map(|code| dictionary.row(code));
    if !dictionary.is_list {
        let places = Vec::from_iter(rows.map(|mut row| row.next()));
        return gather(&dictionary.values, &places, codes, arena);
    }
    let offsets = offsets(&Vec::from_iter(rows.map(|row| row.len())), codes, arena)?;
    let items = codes.iter().flat_map(|&code| dictionary.row(code.into()));
    let values = dictionary.offsets[dictionary.offsets.len() - 1] as usize;
    let places = Vec::from_iter((0..values).map(Some));
    let items = gather(&dictionary.values, &places, &Vec::from_iter(items), arena)?;
    let field = Field::new_list_field(items.data_type().clone(), true);
    Ok(Arc::new(ListArray::new(field.into(), offsets, items, None)))
}

/// For each code, the value at its place, or null if it has none.
fn gather<C: Copy + Into<usize>>(
    values: &ColumnValues<Vec<&[u8]>>,
    places: &[Option<usize>],
    codes: &[C],
    arena: &Arena,
) -> Result<ArrayRef> {
    let nulls = nulls(places, codes);
    Ok(match values {
        ColumnValues::Texts(all) => Arc::new(strings(by_code(all, places), codes, nulls, arena)?),
        ColumnValues::Integers(all) => {
            numbers::<Int64Type, _>(&by_code(all, places), codes, nulls, arena)
        }
        ColumnValues::Reals(all) => {
            numbers::<Float64Type, _>(&by_code(all, places), codes, nulls, arena)
        }
        ColumnValues::Truths(all) => {
            Arc::new(BooleanArray::new(bits(&by_code(all, places), codes), nulls))
        }
    })
}

fn nulls<C: Copy + Into<usize>>(places: &[Option<usize>], codes: &[C]) -> Option<NullBuffer> {
    // As a rule only code 0 has no value, and it is quick to see that no row has that.
    let has_zero = || (codes.iter()).fold(false, |any, &code| any | (code.into() == 0));
    if places.iter().skip(1).all(Option::is_some) && !has_zero() {
        return None;
    }
    let is_valid = Vec::from_iter(places.iter().map(Option::is_some));
    Some(NullBuffer::new(bits(&is_valid, codes))).filter(|it| it.null_count() > 0)
}

fn by_code<T: Copy + Default>(values: &[T], places: &[Option<usize>]) -> Vec<T> {
    let value = |place: &Option<usize>| place.map_or_else(T::default, |at| values[at]);
    places.iter().map(value).collect()
}

fn bits<C: Copy + Into<usize>>(by_code: &[bool], codes: &[C]) -> BooleanBuffer {
    let byte = |eight: &[C]| {
        let bits = eight.iter().enumerate();
        bits.fold(0, |byte, (at, &code)| {
            byte | u8::from(by_code[code.into()]) << at
        })
    };
    let (whole, rest) = codes.as_chunks::<8>();
    let mut bytes = Vec::from_iter(whole.iter().map(|eight| byte(eight)));
    bytes.push(byte(rest));
    BooleanBuffer::new(bytes.into(), 0, codes.len())
}

fn numbers<T: ArrowPrimitiveType<Native: Pod>, C: Copy + Into<usize>>(
    by_code: &[T::Native],
    codes: &[C],
    nulls: Option<NullBuffer>,
    arena: &Arena,
) -> ArrayRef {
    let values = arena.buffer(codes.len(), |values| {
        for (value, &code) in values.iter_mut().zip(codes) {
            *value = by_code[code.into()];
        }
    });
    Arc::new(PrimitiveArray::<T>::new(values.into(), nulls))
}

/// Where each row starts and ends, from the length for each code.
fn offsets<C: Copy + Into<usize>>(
    lengths: &[usize],
    codes: &[C],
    arena: &Arena,
) -> Result<OffsetBuffer<i32>> {
    let mut total = 0;
    let offsets = arena.buffer(codes.len() + 1, |offsets: &mut [i32]| {
        let ends = offsets[1..].iter_mut().zip(codes);
        total = ends.fold(0, |start, (offset, &code)| {
            let end = start + lengths[code.into()];
            *offset = end as i32;
            end
        });
    });
    match i32::try_from(total) {
        Ok(_) => Ok(OffsetBuffer::new(offsets.into())),
        Err(_) => Err(Error::usage("a column has more than 2 GiB in one block")),
    }
}

#[allow(unsafe_code)]
fn strings<C: Copy + Into<usize>>(
    by_code: Vec<&[u8]>,
    codes: &[C],
    nulls: Option<NullBuffer>,
    arena: &Arena,
) -> Result<StringArray> {
    let by_code = Vec::from_iter(
        by_code
            .into_iter()
            .map(|text| match TextRef(text).is_plain() {
                true => Cow::Borrowed(text),
                false => TextRef(text).escaped().into_owned().into_bytes().into(),
            }),
    );
    let lengths = Vec::from_iter(by_code.iter().map(|text| text.len()));
    let offsets = offsets(&lengths, codes, arena)?;
    let size = offsets[codes.len()] as usize;
    let padded = |text: &Cow<'_, [u8]>| {
        let mut padded = [0; SHORT];
        padded.get_mut(..text.len())?.copy_from_slice(text);
        Some(padded)
    };
    // Padding pays only for values that are repeated.
    let repeated = by_code.iter().take(codes.len() / 4);
    let short = Vec::from_iter(repeated.map(padded));
    let bytes = arena.buffer(size + SHORT, |bytes: &mut [u8]| {
        for (&start, &code) in offsets.iter().zip(codes) {
            let (out, code) = (&mut bytes[start as usize..], code.into());
            match short.get(code) {
                // What is written past its end is overwritten by the next.
                Some(Some(padded)) => out[..SHORT].copy_from_slice(padded),
                _ => out[..lengths[code]].copy_from_slice(&by_code[code]),
            }
        }
    });
    // SAFETY: the bytes between two offsets are ASCII or those of one `str`, and there is an offset and
    // a null bit for each code. Checking them again took a tenth of the time for a column of URLs.
    Ok(unsafe { StringArray::new_unchecked(offsets, bytes.slice_with_length(0, size), nulls) })
}
