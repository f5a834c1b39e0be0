package lab;

import javax.swing.table.AbstractTableModel;

/** Shows a plate of samples in a Swing table. */
class SampleTableAdapter extends AbstractTableModel {
    private Plate plate;

    void show(Plate plate) {
        this.plate = plate;
        fireTableDataChanged();
    }

    public int getRowCount() { return plate.letters(); }

    public int getColumnCount() { return plate.numbers(); }

    public Object getValueAt(int row, int column) { return plate.well(row, column).absorbance(); }
}
