//! A column of dense vectors: a matrix with a row for each example.

use ndarray::{ArcArray2, ArrayView2, Axis};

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
        let mut lanes = [0.0; 8];
        for values in self.row(row).chunks(lanes.len()) {
            lanes.iter_mut().zip(values).for_each(|(sum, &x)| *sum += f64::from(x).powi(2));
        }
        lanes.iter().sum()
    }

    /// Refuses vectors of two widths.
    pub fn check_alike(&self, other: &Self) -> Result<()> {
        let (own, theirs) = (self.0.ncols(), other.0.ncols());
        let alike = own == theirs || self.0.is_empty() || other.0.is_empty();
        ensure!(alike, Input, "some dense vectors have {own} values, and others {theirs}");
        Ok(())
    }

    /// Some rows, which share this matrix's values if they are consecutive.
    pub fn rows(&self, rows: &[usize]) -> Self {
        match rows {
            [first, .., last] if rows.is_sorted_by(|a, b| a + 1 == *b) => {
                Self(self.0.clone().slice_axis_move(Axis(0), (*first..=*last).into()))
            }
            scattered => Self::stacked(&[(self, scattered)]).expect("one matrix has one width"),
        }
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
