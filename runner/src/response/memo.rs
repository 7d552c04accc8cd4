use std::any::Any;
use std::cell::OnceCell;

/// Results of functions of a field's value: for each function, one cell for each code.
#[derive(Default)]
pub(super) struct Memos(OnceCell<Box<Memo>>);

struct Memo {
    function: usize,
    cells: Box<dyn Any>,
    next: Memos,
}

impl Memos {
    #[inline]
    pub fn cells<T: 'static>(&self, function: usize, codes: usize) -> &[OnceCell<T>] {
        let mut memos = self;
        loop {
            let memo = memos.0.get_or_init(|| {
                let cells: Vec<OnceCell<T>> = (0..codes).map(|_| OnceCell::new()).collect();
                Box::new(Memo {
                    function,
                    cells: Box::new(cells),
                    next: Self::default(),
                })
            });
            if memo.function == function
                && let Some(cells) = memo.cells.downcast_ref::<Vec<OnceCell<T>>>()
            {
                return cells;
            }
            memos = &memo.next;
        }
    }
}
