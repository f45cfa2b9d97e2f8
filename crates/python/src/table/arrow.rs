//! Rows as a stream of Arrow's C interface.

use std::{ops::Range, sync::Arc};

use arrow_array::{
    ArrayRef, RecordBatch, RecordBatchIterator,
    builder::{Float64Builder, Int64Builder, LargeStringBuilder},
    ffi_stream::FFI_ArrowArrayStream,
    new_null_array,
};
use arrow_schema::{DataType, Field, Schema};
use lexometry::base::{Cell, Monitor};
use rayon::prelude::*;

use super::Rows;

/// The rows of one batch, where batches can be made on all threads.
const BATCH: usize = 1 << 15;

/// A column, whose type is that of its first cell that is not absent.
enum Column {
    Absent(usize),
    Integers(Int64Builder),
    Floats(Float64Builder),
    Texts(LargeStringBuilder),
}

impl Column {
    fn push(&mut self, cell: &Cell) {
        match (&mut *self, cell) {
            (Self::Absent(count), Cell::Absent) => *count += 1,
            (&mut Self::Absent(count), _) => {
                *self = match cell {
                    Cell::Integer(_) => Self::Integers(Int64Builder::new()),
                    Cell::Float(_) => Self::Floats(Float64Builder::new()),
                    _ => Self::Texts(LargeStringBuilder::new()),
                };
                (0..count).for_each(|_| self.push(&Cell::Absent));
                self.push(cell);
            }
            (Self::Integers(column), Cell::Integer(number)) => column.append_value(*number),
            (Self::Integers(column), Cell::Absent) => column.append_null(),
            (Self::Floats(column), Cell::Float(number)) => column.append_value(*number),
            (Self::Floats(column), Cell::Absent) => column.append_null(),
            (Self::Texts(column), Cell::Text(text, _)) => column.append_value(text),
            (Self::Texts(column), Cell::Absent) => column.append_null(),
            _ => unreachable!("the cells of a column are of one type"),
        }
    }

    fn finish(self) -> ArrayRef {
        match self {
            Self::Absent(count) => new_null_array(&DataType::Null, count),
            Self::Integers(mut column) => Arc::new(column.finish()),
            Self::Floats(mut column) => Arc::new(column.finish()),
            Self::Texts(mut column) => Arc::new(column.finish()),
        }
    }
}

fn arrays(rows: &dyn Rows, width: usize, range: Range<usize>) -> Vec<ArrayRef> {
    let mut columns: Vec<_> = (0..width).map(|_| Column::Absent(0)).collect();
    rows.visit(range, &mut |row| {
        columns
            .iter_mut()
            .zip(row)
            .for_each(|(column, cell)| column.push(cell));
    });
    columns.into_iter().map(Column::finish).collect()
}

pub fn stream(
    rows: &dyn Rows,
    len: usize,
    monitor: &Monitor,
) -> lexometry::Result<FFI_ArrowArrayStream> {
    let names = rows.columns();
    let size = if rows.has_random_access() {
        BATCH
    } else {
        len.max(1)
    };
    let batches = (0..len).into_par_iter().step_by(size).map(|start| {
        monitor.report("making rows", start, len)?;
        Ok(arrays(rows, names.len(), start..len.min(start + size)))
    });
    let batches: Vec<_> = batches.collect::<lexometry::Result<_>>()?;

    // A column may be all absent in some batches only.
    let field = |(column, name): (usize, &String)| {
        let mut types = batches.iter().map(|arrays| arrays[column].data_type());
        Field::new(
            name,
            types
                .find(|it| !it.is_null())
                .unwrap_or(&DataType::Null)
                .clone(),
            true,
        )
    };
    let schema = Arc::new(Schema::new(Vec::from_iter(
        names.iter().enumerate().map(field),
    )));
    let typed = |(array, field): (ArrayRef, &Arc<Field>)| match array.data_type() {
        DataType::Null => new_null_array(field.data_type(), array.len()),
        _ => array,
    };
    let batch = |arrays: Vec<ArrayRef>| {
        let arrays = arrays.into_iter().zip(schema.fields()).map(typed);
        RecordBatch::try_new(schema.clone(), arrays.collect())
    };
    let batches: Vec<_> = batches.into_iter().map(batch).collect();
    Ok(FFI_ArrowArrayStream::new(Box::new(
        RecordBatchIterator::new(batches, schema),
    )))
}
