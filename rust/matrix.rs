//! A column of dense vectors: a matrix with a row for each example.

use ndarray::{ArcArray2, Array2, ArrayView2};

use crate::{Error, Result, ensure};

/// Clones share their values. A matrix with no values stands for a column that is absent.
#[derive(Clone, Debug, Default)]
pub struct Matrix(ArcArray2<f32>);

impl Matrix {
    /// `values` runs row by row.
    pub fn new(len: usize, width: usize, values: Vec<f32>) -> Result<Self> {
        let matrix = ArcArray2::from_shape_vec((len, width), values)
            .map_err(|_| Error::Input(format!("the values do not fill {len} rows of {width}")))?;
        match matrix.iter().position(|value| !value.is_finite()) {
            Some(at) => Err(Error::Input(format!("vector {} holds NaN or infinity", at / width))),
            None => Ok(Self(matrix)),
        }
    }

    pub fn absent(len: usize) -> Self {
        Self(ArcArray2::zeros((len, 0)))
    }

    pub fn view(&self) -> ArrayView2<'_, f32> {
        self.0.view()
    }

    pub fn values(&self) -> &[f32] {
        self.0.as_slice().expect("rows are stored end to end")
    }

    fn row(&self, row: usize) -> &[f32] {
        let width = self.0.ncols();
        &self.values()[row * width..][..width]
    }

    /// One row's squared length.
    pub fn square(&self, row: usize) -> f64 {
        // Summed in lanes, which vectorises.
        let (mut lanes, (whole, rest)) = ([0.0; 8], self.row(row).as_chunks::<8>());
        let mut add = |values: &[f32]| {
            lanes.iter_mut().zip(values).for_each(|(sum, &x)| *sum += f64::from(x).powi(2));
        };
        whole.iter().for_each(|values| add(values));
        add(rest);
        lanes.iter().sum()
    }

    /// Refuses vectors of two widths.
    pub fn check_alike(&self, other: &Self) -> Result<()> {
        let (own, theirs) = (self.0.ncols(), other.0.ncols());
        let alike = own == theirs || self.0.is_empty() || other.0.is_empty();
        ensure!(alike, Input, "some dense vectors have {own} values, and others {theirs}");
        Ok(())
    }

    /// Some rows, as the columns of a new array.
    pub fn transposed(&self, rows: &[usize]) -> Array2<f32> {
        // One cache line of each column at a time.
        const BAND: usize = 16;
        let mut values = vec![0.0; self.0.ncols() * rows.len()];
        for (band, some) in rows.chunks(BAND).enumerate() {
            let sources: [_; BAND] = std::array::from_fn(|at| self.row(some[at % some.len()]));
            for (column, line) in values.chunks_mut(rows.len()).enumerate() {
                let cells = line[band * BAND..].iter_mut().zip(&sources);
                cells.for_each(|(cell, source)| *cell = source[column]);
            }
        }
        Array2::from_shape_vec((self.0.ncols(), rows.len()), values).expect("the sizes agree")
    }

    /// A copy of some rows of each of several matrices.
    pub fn stacked(pieces: &[(&Self, &[usize])]) -> Result<Self> {
        let len = pieces.iter().map(|(_, rows)| rows.len()).sum();
        let width = pieces.iter().map(|(matrix, _)| matrix.0.ncols()).max().unwrap_or(0);
        let mut values = Vec::with_capacity(len * width);
        for (matrix, rows) in pieces {
            rows.iter().for_each(|&row| values.extend_from_slice(matrix.row(row)));
        }
        let stacked = ArcArray2::from_shape_vec((len, width), values);
        stacked.map(Self).map_err(|_| Error::Input("the dense vectors differ in width".into()))
    }

    /// A byte for each value, if all are whole numbers from -128 to 127.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        let byte = |&value: &f32| (f32::from(value as i8) == value).then_some(value as i8 as u8);
        self.values().iter().map(byte).collect()
    }
}
