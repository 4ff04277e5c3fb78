export default () => <h1>Datasets</h1>;
