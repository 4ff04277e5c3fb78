export default () => <h1>Answers</h1>;
